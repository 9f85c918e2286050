---
DOCUMENTATION:
  name: webapp_addons
  short_description: The add-ons of the webapp role
  version_added: 0.1.0
  author: The Slipway maintainers (@slipway)
  description:
    - Converts survey text, treats blanks as defaults and checks the input. The role's C(vars/main.yml) calls it.
  positional: variable
  options:
    _input:
      description: Items as in the role's C(webapp_apps).
      type: list
      elements: dict
      required: true
    variable:
      description: What error messages call the list.
      type: str
      default: webapp_apps

EXAMPLES: |
  - name: Declare a web application
    ansible.builtin.set_fact:
      addons: "{{ my_apps | slipway.cluster.webapp_addons('my_apps') }}"
    vars:
      my_apps:
        - name: blog
          image: registry.example.org/blog:2.1.0
          host: blog.example.org

RETURN:
  _value:
    description: Items for the O(slipway.cluster.addons#module:addons) option.
    type: list
    elements: dict
