output "kubeconfig" {
  description = "The administrator's kubeconfig. The engine writes it beforehand, but it is given out only once the deployment has succeeded."
  value       = local.kubeconfig
  sensitive   = true
  depends_on  = [azurerm_resource_group_template_deployment.cluster]
}

output "resource_group" {
  description = "The resource group's name."
  value       = azurerm_resource_group.this.name
}

output "location" {
  description = "The Azure region."
  value       = var.location
}
