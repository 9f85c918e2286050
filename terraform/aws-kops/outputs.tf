# These become the values of the kops templates. There is no kubeconfig yet: kops exports it.

output "cluster_name" {
  description = "The kops cluster's name."
  value       = var.cluster_name
}

output "region" {
  description = "The region of the network and the state store."
  value       = var.region
}

output "state_store" {
  description = "The kops state store."
  value       = "s3://${aws_s3_bucket.state.id}"
}

output "vpc_id" {
  description = "The network."
  value       = local.vpc.id
}

output "vpc_cidr" {
  description = "The addresses of the whole network."
  value       = local.vpc.cidr
}

output "subnets" {
  description = "The subnets, as a kops Cluster lists them. Their routes are this stack's, so kops is told to leave egress alone."
  value = concat(
    [for zone in var.zones : { name = zone, zone = zone, type = "Private", id = aws_subnet.private[zone].id, cidr = local.zones[zone].private, egress = "External" }],
    [for zone in var.zones : { name = "utility-${zone}", zone = zone, type = "Utility", id = aws_subnet.public[zone].id, cidr = local.zones[zone].public, egress = "External" }],
  )
}

output "zones" {
  description = "The availability zones, which are also the names of the private subnets."
  value       = var.zones
}
