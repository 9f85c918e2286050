output "kubeconfig" {
  description = "The administrator's kubeconfig. It names no file, so it works in a later job too."
  sensitive   = true
  value = yamlencode({
    apiVersion      = "v1"
    kind            = "Config"
    current-context = var.name
    contexts        = [{ name = var.name, context = { cluster = var.name, user = "admin" } }]
    clusters = [{
      name = var.name
      cluster = {
        server                     = data.ibm_container_cluster_config.admin.host
        certificate-authority-data = base64encode(data.ibm_container_cluster_config.admin.ca_certificate)
      }
    }]
    users = [{
      name = "admin"
      user = {
        client-certificate-data = base64encode(data.ibm_container_cluster_config.admin.admin_certificate)
        client-key-data         = base64encode(data.ibm_container_cluster_config.admin.admin_key)
      }
    }]
  })
}

output "cluster_id" {
  description = "The cluster's id."
  value       = ibm_container_vpc_cluster.this.id
}

output "resource_group_id" {
  description = "The resource group's id."
  value       = data.ibm_resource_group.this.id
}

output "vpc_id" {
  description = "The network."
  value       = ibm_is_vpc.this.id
}

output "subnet_ids" {
  description = "The subnets, by zone."
  value       = { for zone, subnet in ibm_is_subnet.zone : zone => subnet.id }
}
