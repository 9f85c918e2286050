variable "name" {
  description = "The cluster's name. The cluster remembers it, and refuses a run under another."
  type        = string
}

variable "cluster_id" {
  description = "An attribute that changes when the cluster is replaced. It also makes the run wait for the cluster."
  type        = string
}

variable "kubeconfig" {
  description = "The kubeconfig's text. A new one alone, such as a renewed token, causes no run."
  type        = string
  sensitive   = true
}

variable "variables" {
  description = "Ansible variables, such as bootstrap_addons. Text stays text: it is not taken for a Jinja template."
  type        = any
  default     = {}

  validation {
    condition     = can(keys(var.variables))
    error_message = "The variables must be an object."
  }
}

variable "secret_variables" {
  description = "Ansible variables whose values are masked in the log."
  type        = map(string)
  default     = {}
  sensitive   = true
}

variable "playbook" {
  description = "The playbook: a file, or a name in a collection."
  type        = string
  default     = "slipway.cluster.addons"
}

variable "watch" {
  description = "Files and folders, such as charts and values, whose content causes a run when it changes."
  type        = list(string)
  default     = []

  validation {
    condition     = alltrue([for path in var.watch : try(fileexists(path), true)])
    error_message = "Each path in watch must exist."
  }
}

variable "ansible_playbook" {
  description = "The command, with any flags of your own."
  type        = list(string)
  default     = ["ansible-playbook"]
}

variable "python" {
  description = "The Python that starts the command."
  type        = string
  default     = "python3"
}
