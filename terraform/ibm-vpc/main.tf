locals {
  zones = { for index in range(var.zone_count) : "${var.region}-${index + 1}" => cidrsubnet(var.network_cidr, 2, index) }
}

data "ibm_resource_group" "this" {
  name       = var.resource_group
  is_default = var.resource_group == null ? true : null
}

resource "ibm_is_vpc" "this" {
  name                      = var.name
  resource_group            = data.ibm_resource_group.this.id
  address_prefix_management = "manual"
  tags                      = var.tags
}

resource "ibm_is_vpc_address_prefix" "zone" {
  for_each = local.zones
  name     = "${var.name}-${each.key}"
  vpc      = ibm_is_vpc.this.id
  zone     = each.key
  cidr     = each.value
}

resource "ibm_is_public_gateway" "zone" {
  for_each       = local.zones
  name           = "${var.name}-${each.key}"
  vpc            = ibm_is_vpc.this.id
  zone           = each.key
  resource_group = data.ibm_resource_group.this.id
}

resource "ibm_is_subnet" "zone" {
  for_each        = local.zones
  name            = "${var.name}-${each.key}"
  vpc             = ibm_is_vpc.this.id
  zone            = each.key
  ipv4_cidr_block = ibm_is_vpc_address_prefix.zone[each.key].cidr
  public_gateway  = ibm_is_public_gateway.zone[each.key].id
  resource_group  = data.ibm_resource_group.this.id
}

resource "ibm_container_vpc_cluster" "this" {
  name                                = var.name
  vpc_id                              = ibm_is_vpc.this.id
  resource_group_id                   = data.ibm_resource_group.this.id
  kube_version                        = var.kubernetes_version
  flavor                              = var.flavor
  worker_count                        = var.workers_per_zone
  disable_outbound_traffic_protection = var.allow_outbound_traffic
  tags                                = var.tags

  # The bootstrap needs a worker, but not the service's own ingress.
  wait_till = "OneWorkerNodeReady"

  dynamic "zones" {
    for_each = local.zones

    content {
      name      = zones.key
      subnet_id = ibm_is_subnet.zone[zones.key].id
    }
  }
}

resource "ibm_container_vpc_worker_pool" "more" {
  for_each          = var.worker_pools
  cluster           = ibm_container_vpc_cluster.this.id
  worker_pool_name  = each.key
  vpc_id            = ibm_is_vpc.this.id
  resource_group_id = data.ibm_resource_group.this.id
  flavor            = each.value.flavor
  worker_count      = each.value.workers_per_zone
  labels            = each.value.labels

  dynamic "zones" {
    for_each = local.zones

    content {
      name      = zones.key
      subnet_id = ibm_is_subnet.zone[zones.key].id
    }
  }
}

# The administrator's certificate, because the other login is a token that soon expires.
# The provider also downloads files; they go into the stack's private copy rather than the home folder.
data "ibm_container_cluster_config" "admin" {
  cluster_name_id   = ibm_container_vpc_cluster.this.id
  resource_group_id = data.ibm_resource_group.this.id
  admin             = true
  config_dir        = path.root
}
