output "kubeconfig" {
  description = "The administrator's kubeconfig."
  value       = azurerm_kubernetes_cluster.this.kube_config_raw
  sensitive   = true
}

output "cluster_id" {
  description = "The cluster's resource id."
  value       = azurerm_kubernetes_cluster.this.id
}

output "resource_group" {
  description = "The resource group's name."
  value       = azurerm_resource_group.this.name
}

output "location" {
  description = "The Azure region."
  value       = var.location
}
