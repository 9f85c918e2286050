# What outlives both clusters. Each terraform_data stands in for the resource that its comment names.

variable "weights" {
  description = "Each cluster's share of the traffic, in percent."
  type        = map(number)
}

variable "addresses" {
  description = "For each cluster, the load balancer address of each add-on that has one."
  type        = map(map(string))
}

# A managed database.
resource "terraform_data" "database" {
  input = "shop"

  lifecycle {
    prevent_destroy = true
  }
}

# A weighted DNS record for each cluster, such as aws_route53_record with a weighted_routing_policy.
resource "terraform_data" "record" {
  for_each = var.addresses

  input = {
    address = each.value["traefik"]
    weight  = var.weights[each.key]
  }
}

# switch.yml reads these two to learn where the traffic goes.
output "weights" {
  value = var.weights
}

output "addresses" {
  value = var.addresses
}
