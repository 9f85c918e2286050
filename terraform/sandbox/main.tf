# The sandbox as a Terraform stack. It needs no provider, so `init` downloads nothing.

terraform {
  required_version = ">= 1.4"
}

resource "terraform_data" "sandbox" {
  # An input, not a trigger: when the checkout or Python moves, the sandbox and its data stay.
  input = {
    folder  = abspath(var.folder)
    python  = var.python
    program = abspath(var.program)
  }

  provisioner "local-exec" {
    command     = "\"$PYTHON\" \"$PROGRAM\" up --dir \"$FOLDER\""
    environment = { for name, value in self.input : upper(name) => value }
  }

  # This can read only the state, whose paths are those of the last apply. SLIPWAY_SANDBOX_* give today's.
  provisioner "local-exec" {
    when        = destroy
    command     = <<-EOT
      "$${SLIPWAY_SANDBOX_PYTHON:-$PYTHON}" "$${SLIPWAY_SANDBOX_PROGRAM:-$PROGRAM}" down --dir "$${SLIPWAY_SANDBOX_FOLDER:-$FOLDER}"
    EOT
    environment = { for name, value in self.input : upper(name) => value }
  }
}
