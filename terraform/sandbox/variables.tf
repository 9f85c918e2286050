variable "folder" {
  description = "The sandbox's own folder. It must be new or empty, and is deleted on destroy."
  type        = string
}

variable "python" {
  description = "Python 3.11 or newer, with the cryptography package."
  type        = string
  default     = "python3"
}

variable "program" {
  description = "The folder roles/sandbox/files/sandbox of the collection."
  type        = string
}
