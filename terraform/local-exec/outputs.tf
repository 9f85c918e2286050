output "id" {
  description = "Changes with each run. A resource that uses it waits for the bootstrap."
  value       = terraform_data.bootstrap.id
}
