locals {
  new_network = var.vpc_id == null
  vpc         = local.new_network ? { id = aws_vpc.this[0].id, cidr = var.network_cidr } : { id = var.vpc_id, cidr = data.aws_vpc.existing[0].cidr_block }
  gateway_id  = local.new_network ? aws_internet_gateway.this[0].id : data.aws_internet_gateway.existing[0].internet_gateway_id

  # The first eighth of the addresses is split among the public subnets, and each private one gets an eighth.
  zones = {
    for index, zone in var.zones : zone => {
      public  = cidrsubnet(var.network_cidr, 6, index)
      private = cidrsubnet(var.network_cidr, 3, index + 1)
      nat     = var.single_nat_gateway ? var.zones[0] : zone
    }
  }
  nat_zones = toset([for zone in values(local.zones) : zone.nat])

  # kops puts these on subnets that it shares. Set here, they are not taken off again by the next run.
  shared = { "kubernetes.io/cluster/${var.cluster_name}" = "shared" }
}

data "aws_vpc" "existing" {
  count = local.new_network ? 0 : 1
  id    = var.vpc_id
}

data "aws_internet_gateway" "existing" {
  count = local.new_network ? 0 : 1

  filter {
    name   = "attachment.vpc-id"
    values = [var.vpc_id]
  }
}

resource "aws_vpc" "this" {
  count                = local.new_network ? 1 : 0
  cidr_block           = var.network_cidr
  enable_dns_hostnames = true
  tags                 = { Name = var.cluster_name }
}

resource "aws_internet_gateway" "this" {
  count  = local.new_network ? 1 : 0
  vpc_id = local.vpc.id
  tags   = { Name = var.cluster_name }
}

resource "aws_subnet" "public" {
  for_each          = local.zones
  vpc_id            = local.vpc.id
  availability_zone = each.key
  cidr_block        = each.value.public
  tags              = merge(local.shared, { Name = "utility-${each.key}.${var.cluster_name}", SubnetType = "Utility", "kubernetes.io/role/elb" = "1" })
}

resource "aws_subnet" "private" {
  for_each          = local.zones
  vpc_id            = local.vpc.id
  availability_zone = each.key
  cidr_block        = each.value.private
  tags              = merge(local.shared, { Name = "${each.key}.${var.cluster_name}", SubnetType = "Private", "kubernetes.io/role/internal-elb" = "1" })
}

resource "aws_route_table" "public" {
  vpc_id = local.vpc.id
  tags   = { Name = "utility.${var.cluster_name}" }
}

resource "aws_route" "internet" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = local.gateway_id
}

resource "aws_route_table_association" "public" {
  for_each       = local.zones
  subnet_id      = aws_subnet.public[each.key].id
  route_table_id = aws_route_table.public.id
}

resource "aws_eip" "nat" {
  for_each = local.nat_zones
  domain   = "vpc"
  tags     = { Name = "${each.key}.${var.cluster_name}" }
}

resource "aws_nat_gateway" "this" {
  for_each      = local.nat_zones
  allocation_id = aws_eip.nat[each.key].id
  subnet_id     = aws_subnet.public[each.key].id
  tags          = { Name = "${each.key}.${var.cluster_name}" }
  depends_on    = [aws_route.internet]
}

resource "aws_route_table" "private" {
  for_each = local.zones
  vpc_id   = local.vpc.id
  tags     = { Name = "${each.key}.${var.cluster_name}" }
}

resource "aws_route" "nat" {
  for_each               = local.zones
  route_table_id         = aws_route_table.private[each.key].id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = aws_nat_gateway.this[each.value.nat].id
}

resource "aws_route_table_association" "private" {
  for_each       = local.zones
  subnet_id      = aws_subnet.private[each.key].id
  route_table_id = aws_route_table.private[each.key].id
}
