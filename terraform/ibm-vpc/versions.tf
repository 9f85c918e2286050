terraform {
  required_version = ">= 1.9"

  required_providers {
    ibm = {
      source  = "registry.terraform.io/ibm-cloud/ibm"
      version = "~> 2.5"
    }
  }
}

# The API key comes from IC_API_KEY.
provider "ibm" {
  region = var.region
}
