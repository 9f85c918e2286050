variable "name" {
  description = "Names the cluster, its resource group and its DNS prefix."
  type        = string

  validation {
    condition     = can(regex("^[a-zA-Z0-9]([a-zA-Z0-9-]{0,52}[a-zA-Z0-9])?$", var.name))
    error_message = "The name has 1 to 54 letters, digits and hyphens, and no hyphen at either end."
  }

  validation {
    condition     = length("MC_${var.name}_${var.name}_${var.location}") <= 80
    error_message = "AKS calls the nodes' resource group MC_${var.name}_${var.name}_${var.location}, which is longer than its limit of 80 characters. Shorten the name."
  }
}

variable "location" {
  description = "The Azure region, such as westeurope."
  type        = string

  validation {
    condition     = can(regex("^[a-z][a-z0-9]+$", var.location))
    error_message = "Give the region's short name, such as westeurope."
  }
}

variable "kubernetes_version" {
  description = "A version such as 1.34. By default, the one that AKS recommends when the cluster is made."
  type        = string
  default     = null

  validation {
    condition     = var.kubernetes_version == null || can(regex("^1\\.[0-9]{2}(\\.[0-9]+)?$", var.kubernetes_version))
    error_message = "The version must look like \"1.34\". Put it in quotes, or YAML reads 1.30 as 1.3."
  }
}

variable "linux_pool" {
  description = "The first pool, which runs the system's pods and so must be Linux."
  type = object({
    name    = optional(string, "linux")
    vm_size = optional(string, "Standard_D4s_v5")
    count   = optional(number, 3)
  })
  default = {}

  validation {
    condition     = can(regex("^[a-z][a-z0-9]{0,11}$", var.linux_pool.name))
    error_message = "A Linux pool's name has at most 12 lowercase letters and digits, and starts with a letter."
  }

  validation {
    condition     = var.linux_pool.count >= 1 && var.linux_pool.count <= 1000
    error_message = "The Linux pool needs 1 to 1000 nodes."
  }
}

variable "windows_pools" {
  description = "Windows pools by name. Their nodes have the taints from the moment they register."
  type = map(object({
    vm_size = optional(string, "Standard_D4s_v5")
    count   = optional(number, 1)
    os_sku  = optional(string, "Windows2022")
    taints  = optional(list(string), ["os=windows:NoSchedule"])
  }))
  default = {}

  # The provider lets longer names pass, and Azure then refuses them after the cluster is built.
  validation {
    condition     = alltrue([for name in keys(var.windows_pools) : can(regex("^[a-z][a-z0-9]{0,5}$", name)) && name != var.linux_pool.name])
    error_message = "A Windows pool's name has at most 6 lowercase letters and digits, starts with a letter, and is not the Linux pool's."
  }

  validation {
    condition     = alltrue([for taint in flatten(values(var.windows_pools)[*].taints) : can(regex("^[^=:]+=[^=:]*:(NoSchedule|PreferNoSchedule|NoExecute)$", taint))])
    error_message = "A taint looks like os=windows:NoSchedule."
  }
}

variable "windows_admin_username" {
  description = "The Windows nodes' administrator. Changing it replaces the cluster."
  type        = string
  default     = "azureuser"
}

variable "windows_admin_password" {
  description = "That administrator's password, needed with Windows pools."
  type        = string
  default     = null
  sensitive   = true

  validation {
    condition     = var.windows_admin_password != null || length(var.windows_pools) == 0
    error_message = "Windows pools need windows_admin_password."
  }

  validation {
    condition = var.windows_admin_password == null || try(
      length(var.windows_admin_password) >= 14 && length(var.windows_admin_password) <= 123 &&
      length([for class in ["[a-z]", "[A-Z]", "[0-9]", "[^a-zA-Z0-9]"] : class if can(regex(class, var.windows_admin_password))]) >= 3,
      false
    )
    error_message = "The password needs 14 to 123 characters, and three of: lowercase, uppercase, digits, others."
  }
}

variable "grants" {
  description = "Roles on the resource group, each under a name of your choice: for example Contributor for a service broker."
  type = map(object({
    principal_id = string
    role         = optional(string, "Contributor")
  }))
  default = {}

  validation {
    condition     = alltrue([for grant in values(var.grants) : can(regex("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", grant.principal_id))])
    error_message = "A principal_id is the object id of a user, group or service principal."
  }
}

variable "tags" {
  description = "Tags for the resource group and the cluster."
  type        = map(string)
  default     = {}
}
