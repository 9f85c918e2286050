locals {
  # The files are not needed to destroy, and may be gone by then.
  template   = try(file("${var.generated}/azuredeploy.json"), "{}")
  parameters = sensitive(try(jsondecode(file("${var.generated}/azuredeploy.parameters.json")).parameters, {}))
  kubeconfig = sensitive(try(file("${var.generated}/kubeconfig/kubeconfig.${var.location}.json"), ""))
}

resource "azurerm_resource_group" "this" {
  name     = var.resource_group
  location = var.location
  tags     = var.tags
}

resource "azurerm_role_assignment" "cluster" {
  count                            = var.principal_id == null ? 0 : 1
  scope                            = azurerm_resource_group.this.id
  role_definition_name             = "Contributor"
  principal_id                     = var.principal_id
  skip_service_principal_aad_check = true
}

# If the generated folder is lost, the engine makes a new CA. That replaces this resource, which the guard refuses.
resource "terraform_data" "certificate_authority" {
  triggers_replace = sensitive(sha256(try(local.parameters.caCertificate.value, "")))
}

resource "azurerm_resource_group_template_deployment" "cluster" {
  name                = "slipway"
  resource_group_name = azurerm_resource_group.this.name
  deployment_mode     = "Incremental"
  template_content    = local.template
  parameters_content  = jsonencode(local.parameters)
  depends_on          = [azurerm_role_assignment.cluster, terraform_data.certificate_authority]

  lifecycle {
    precondition {
      condition     = local.template != "{}"
      error_message = "There is no azuredeploy.json in ${var.generated}."
    }
  }
}
