resource "azurerm_resource_group" "this" {
  name     = var.name
  location = var.location
  tags     = var.tags
}

resource "azurerm_kubernetes_cluster" "this" {
  name                = var.name
  location            = azurerm_resource_group.this.location
  resource_group_name = azurerm_resource_group.this.name
  dns_prefix          = var.name
  kubernetes_version  = var.kubernetes_version
  tags                = var.tags

  default_node_pool {
    name                        = var.linux_pool.name
    vm_size                     = var.linux_pool.vm_size
    node_count                  = var.linux_pool.count
    temporary_name_for_rotation = "rotation"

    # Azure's default. Left out, it shows as a change in every plan.
    upgrade_settings {
      max_surge = "10%"
    }
  }

  identity {
    type = "SystemAssigned"
  }

  # Windows nodes cannot use kubenet.
  network_profile {
    network_plugin      = "azure"
    network_plugin_mode = "overlay"
  }

  dynamic "windows_profile" {
    for_each = nonsensitive(sensitive(var.windows_admin_password == null)) ? [] : [1]

    content {
      admin_username = var.windows_admin_username
      admin_password = var.windows_admin_password
    }
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "windows" {
  for_each              = var.windows_pools
  name                  = each.key
  kubernetes_cluster_id = azurerm_kubernetes_cluster.this.id
  os_type               = "Windows"
  os_sku                = each.value.os_sku
  vm_size               = each.value.vm_size
  node_count            = each.value.count
  node_taints           = each.value.taints
  tags                  = var.tags

  upgrade_settings {
    max_surge = "10%"
  }
}

# Lets a Service use a public address that you keep in this resource group.
resource "azurerm_role_assignment" "cluster" {
  scope                            = azurerm_resource_group.this.id
  role_definition_name             = "Network Contributor"
  principal_id                     = azurerm_kubernetes_cluster.this.identity[0].principal_id
  skip_service_principal_aad_check = true
}

resource "azurerm_role_assignment" "grants" {
  for_each             = var.grants
  scope                = azurerm_resource_group.this.id
  role_definition_name = each.value.role
  principal_id         = each.value.principal_id
}
