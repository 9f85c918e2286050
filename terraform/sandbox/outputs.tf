output "kubeconfig" {
  description = "The administrator's kubeconfig. Empty if the sandbox's folder was deleted by hand."
  value       = try(file("${terraform_data.sandbox.output.folder}/kubeconfig"), "")
  sensitive   = true
}
