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
  features {
    # The deployment's resources go with the resource group, in an order that Azure works out.
    template_deployment {
      delete_nested_items_during_deletion = false
    }

    resource_group {
      prevent_deletion_if_contains_resources = false
    }
  }
}
