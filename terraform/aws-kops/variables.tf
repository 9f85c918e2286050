variable "cluster_name" {
  description = "The kops cluster's name: a DNS name, or one that ends in .k8s.local to do without DNS."
  type        = string

  validation {
    condition     = can(regex("^([a-z0-9]([a-z0-9-]*[a-z0-9])?\\.)+[a-z]([a-z0-9-]*[a-z0-9])?$", var.cluster_name))
    error_message = "The name must be a lowercase DNS name with at least one dot, such as green.k8s.local."
  }

  validation {
    condition     = var.state_bucket != null || length(var.cluster_name) <= 45
    error_message = "The state bucket is named after the cluster and the account, which leaves the name 45 characters; it has ${length(var.cluster_name)}. Shorten it, or set state_bucket."
  }
}

variable "region" {
  description = "The AWS region."
  type        = string

  validation {
    condition     = can(regex("^[a-z]{2,4}(-[a-z]+)+-[0-9]+$", var.region))
    error_message = "The region must look like eu-west-1."
  }
}

variable "zones" {
  description = "The availability zones. Each gets a private and a public subnet by its place in this list, so add new ones at the end."
  type        = list(string)

  validation {
    condition     = length(var.zones) >= 1 && length(var.zones) <= 6 && length(distinct(var.zones)) == length(var.zones)
    error_message = "Give one to six different zones."
  }

  validation {
    condition     = alltrue([for zone in var.zones : startswith(zone, var.region)])
    error_message = "Each zone must be in ${var.region}."
  }
}

variable "network_cidr" {
  description = "The addresses of a new network. In an existing one, the free part that this cluster's subnets may take."
  type        = string
  default     = "10.20.0.0/16"

  validation {
    condition     = can(regex("^[0-9.]+/(1[6-9]|2[0-2])$", var.network_cidr)) && try(cidrsubnet(var.network_cidr, 0, 0), "") == var.network_cidr
    error_message = "Give an IPv4 network between /16 and /22, such as 10.20.0.0/16."
  }
}

variable "vpc_id" {
  description = "An existing network, which must have an internet gateway. Without it, a new one is made."
  type        = string
  default     = null

  validation {
    condition     = var.vpc_id == null || can(regex("^vpc-[0-9a-f]+$", var.vpc_id))
    error_message = "The id must look like vpc-0123abcd."
  }
}

variable "single_nat_gateway" {
  description = "Let all zones share one NAT gateway, which costs less and fails with its zone."
  type        = bool
  default     = false
}

variable "state_bucket" {
  description = "The name of the new bucket for kops' state. By default it is made from the cluster's name and the account."
  type        = string
  default     = null

  validation {
    condition     = var.state_bucket == null || can(regex("^[a-z0-9][a-z0-9-]{1,61}[a-z0-9]$", var.state_bucket))
    error_message = "A bucket's name has 3 to 63 lowercase letters, digits and hyphens."
  }
}

variable "tags" {
  description = "Tags for every resource."
  type        = map(string)
  default     = {}
}
