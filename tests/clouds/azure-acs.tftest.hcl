mock_provider "azurerm" {
  mock_resource "azurerm_resource_group" {
    defaults = { id = "/subscriptions/11111111-2222-3333-4444-555555555555/resourceGroups/shop" }
  }
}

variables {
  resource_group = "shop"
  principal_id   = "11111111-2222-3333-4444-555555555555"
  location       = "westeurope"
  generated      = "../generated"
}

run "the_generated_files_are_deployed" {
  assert {
    condition     = can(jsondecode(azurerm_resource_group_template_deployment.cluster.parameters_content).caCertificate.value)
    error_message = "The parameters are not in the form that a deployment takes."
  }

  assert {
    condition     = jsondecode(output.kubeconfig).kind == "Config"
    error_message = "The kubeconfig is not the engine's."
  }
}
