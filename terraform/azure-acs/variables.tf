variable "resource_group" {
  description = "The name of the new resource group."
  type        = string

  validation {
    condition     = can(regex("^[\\w().-]{0,89}[\\w()-]$", var.resource_group))
    error_message = "A resource group's name has 1 to 90 letters, digits and _-.() and does not end in a dot."
  }
}

variable "principal_id" {
  description = "The object id of the API model's service principal, which becomes Contributor of the resource group. A managed identity needs none."
  type        = string
  default     = null

  validation {
    condition     = var.principal_id == null || can(regex("^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$", var.principal_id))
    error_message = "The principal_id must be an object id."
  }
}

variable "generated" {
  description = "The folder that the engine generated. The provision role sets it."
  type        = string
}

variable "location" {
  description = "The API model's region. The provision role sets it."
  type        = string
}

variable "tags" {
  description = "Tags for the resource group."
  type        = map(string)
  default     = {}
}
