variable "name" {
  description = "Names the cluster and its network."
  type        = string

  validation {
    condition     = can(regex("^[a-z]([a-z0-9-]*[a-z0-9])?$", var.name))
    error_message = "The name has lowercase letters, digits and hyphens, starts with a letter and does not end in a hyphen."
  }

  validation {
    condition     = length(var.name) <= 32
    error_message = "The name ${var.name} has ${length(var.name)} characters, and a cluster's may have 32."
  }
}

variable "region" {
  description = "A multi-zone region, such as eu-de."
  type        = string

  validation {
    condition     = can(regex("^[a-z]{2}-[a-z]+$", var.region))
    error_message = "The region must look like eu-de or us-south."
  }
}

variable "zone_count" {
  description = "How many of the region's zones the cluster spans. The first pool's zones are fixed when the cluster is made."
  type        = number
  default     = 3

  validation {
    condition     = contains([1, 2, 3], var.zone_count)
    error_message = "A region has three zones."
  }
}

variable "network_cidr" {
  description = "The network's addresses. Each zone gets a quarter."
  type        = string
  default     = "10.30.0.0/16"

  validation {
    condition     = can(regex("^[0-9.]+/(1[2-9]|2[0-4])$", var.network_cidr)) && try(cidrsubnet(var.network_cidr, 0, 0), "") == var.network_cidr
    error_message = "Give an IPv4 network between /12 and /24, such as 10.30.0.0/16."
  }

  validation {
    condition     = !can(regex("^172\\.(1[6-9]|2[01]|30)\\.", var.network_cidr))
    error_message = "The service reserves 172.16.0.0 to 172.21.255.255, and 172.30.0.0/16 for pods."
  }
}

variable "resource_group" {
  description = "The name of an existing resource group. By default, the account's default one."
  type        = string
  default     = null
}

variable "kubernetes_version" {
  description = "A version such as 1.34. By default, the service's default when the cluster is made."
  type        = string
  default     = null

  validation {
    condition     = var.kubernetes_version == null || can(regex("^1\\.[0-9]{2}(\\.[0-9]+)?$", var.kubernetes_version))
    error_message = "The version must look like \"1.34\". Put it in quotes, or YAML reads 1.30 as 1.3."
  }
}

variable "flavor" {
  description = "The machine type of the first pool. The provider applies it only when the cluster is made."
  type        = string
  default     = "bx2.4x16"
}

variable "workers_per_zone" {
  description = "The size of the first pool in each zone. The provider applies it only when the cluster is made: grow with worker_pools."
  type        = number
  default     = 1

  validation {
    condition     = var.workers_per_zone >= 1 && floor(var.workers_per_zone) == var.workers_per_zone
    error_message = "Each zone needs a whole number of workers, at least one."
  }
}

variable "worker_pools" {
  description = "Further pools by name, which can be resized later."
  type = map(object({
    flavor           = optional(string, "bx2.4x16")
    workers_per_zone = optional(number, 1)
    labels           = optional(map(string), {})
  }))
  default = {}

  validation {
    condition     = alltrue([for name in keys(var.worker_pools) : can(regex("^[a-z][a-z0-9-]{0,31}$", name)) && name != "default"])
    error_message = "A pool's name has at most 32 lowercase letters, digits and hyphens, and is not \"default\"."
  }
}

variable "allow_outbound_traffic" {
  description = "Let the workers reach the internet. Without it, add-on images must come from a private registry."
  type        = bool
  default     = true
}

variable "tags" {
  description = "Tags for the network and the cluster."
  type        = set(string)
  default     = []
}
