include "root" {
  path = find_in_parent_folders("root.hcl")
}

prevent_destroy = true

dependency "network" {
  config_path = "../network"
}

inputs = {
  vpc_id   = dependency.network.outputs.vpc_id
  vpc_cidr = dependency.network.outputs.vpc_cidr
}
