variable "name" {
  type = string
}

variable "region" {
  type = string
}

variable "network_cidr" {
  type = string
}

variable "workers_per_zone" {
  type = number
}

variable "database_password" {
  type      = string
  sensitive = true
}
