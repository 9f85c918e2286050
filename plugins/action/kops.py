# Copyright (c) The Slipway maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

from . import kops_template, terraform


class ActionModule(terraform.ActionModule):
    INPUTS = (*terraform.ActionModule.INPUTS, *kops_template.ActionModule.INPUTS)
    PLACES = (*terraform.ActionModule.PLACES, "out_dir")
