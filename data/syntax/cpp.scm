; What C++ adds to c.scm.

(namespace_definition name: (_)? @name body: (_) @body) @namespace
(class_specifier name: (_)? @name body: (_) @body) @class
(function_definition type: (_)? @type declarator: (_) @name !body) @function
(field_declaration type: (_) @type declarator: (_) @name) @variable
(alias_declaration name: (_) @name type: (_) @type) @alias
(namespace_alias_definition name: (_) @name (_) @type .) @alias
(using_declaration) @import

(declaration declarator: (init_declarator value: (_) @value) @name) @variable
(declaration declarator: (_) @name value: (_) @value) @variable
(optional_parameter_declaration type: (_) @type declarator: (_) @name) @variable
(for_range_loop type: (_) @type declarator: (_) @name right: (_) @items) @variable
(structured_binding_declarator (identifier) @name @variable . ",")
(lambda_expression) @block

(new_expression type: (_) @type arguments: (_)? @arguments) @call
(field_initializer . (_) @callee [(argument_list) (initializer_list)] @arguments) @call
(compound_literal_expression type: (_) @type value: (_) @arguments) @call
(declaration
  type: [(type_identifier) (qualified_identifier) (template_type)] @type
  declarator: [
    (identifier)
    (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)] @arguments)
    (function_declarator declarator: (identifier) parameters: (_) @arguments)
  ]) @call @construction
