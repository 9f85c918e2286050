terraform {
  required_version = ">= 1.9"

  required_providers {
    azurerm = {
      source  = "registry.terraform.io/hashicorp/azurerm"
      version = "~> 4.74"
    }
  }
}

# The login and the subscription come from the ARM_ variables or from `az login`.
provider "azurerm" {
  features {}
}
