mock_provider "azurerm" {}

variables {
  name                   = "shop-qa"
  location               = "germanywestcentral"
  windows_pools          = { win = {} }
  windows_admin_password = "Long-enough-password-1"
  grants                 = { broker = { principal_id = "11111111-2222-3333-4444-555555555555" } }
}

run "windows_nodes_are_tainted_from_registration" {
  command = plan

  assert {
    condition     = azurerm_kubernetes_cluster_node_pool.windows["win"].node_taints == tolist(["os=windows:NoSchedule"])
    error_message = "The Windows pool has no taint."
  }

  assert {
    condition     = azurerm_role_assignment.grants["broker"].role_definition_name == "Contributor"
    error_message = "The grant is missing."
  }
}

run "linux_alone_needs_no_password" {
  command = plan

  variables {
    windows_pools          = {}
    windows_admin_password = null
  }

  assert {
    condition     = length(azurerm_kubernetes_cluster_node_pool.windows) == 0
    error_message = "There is a Windows pool."
  }
}

run "a_name_that_fits_qa" {
  command = plan

  variables {
    name = "customer-portal-backend-qa"
  }
}

run "but_not_production" {
  command         = plan
  expect_failures = [var.name]

  variables {
    name = "customer-portal-backend-production"
  }
}

run "a_windows_pool_name_that_only_azure_would_refuse" {
  command         = plan
  expect_failures = [var.windows_pools]

  variables {
    windows_pools = { windowspool = {} }
  }
}

run "a_short_password" {
  command         = plan
  expect_failures = [var.windows_admin_password]

  variables {
    windows_admin_password = "Short-pass-1"
  }
}
