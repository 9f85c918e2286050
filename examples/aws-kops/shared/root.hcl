locals {
  region = "eu-west-1"
}

# Make this bucket first, or let `terragrunt backend bootstrap` make it.
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config = {
    bucket       = "example-terraform-state"
    region       = local.region
    key          = "shared/${path_relative_to_include()}.tfstate"
    use_lockfile = true
  }
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    terraform {
      required_providers {
        aws = { source = "registry.terraform.io/hashicorp/aws", version = "~> 6.46" }
      }
    }

    provider "aws" {
      region = "${local.region}"
    }
  EOT
}

inputs = {
  region = local.region
}
