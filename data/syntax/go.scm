; ingest/code/structure/syntax.py explains the captures.

(function_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name parameters: (_) @parameters body: (_)? @body) @function
(method_elem name: (_) @name parameters: (_) @parameters) @function
(type_spec name: (_) @name type: (_) @type) @class
(type_alias name: (_) @name type: (_) @type) @alias
(struct_type) @class

(field_declaration name: (_) @name type: (_) @type) @variable
(field_declaration !name type: (_) @name @type) @variable
(var_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @variable
(const_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @variable
(parameter_declaration name: (identifier) @name type: (_) @type) @variable
(variadic_parameter_declaration name: (_) @name type: (_) @rest) @variable
(type_parameter_declaration name: (identifier) @name type: (_) @type) @variable
(short_var_declaration left: (expression_list (identifier) @name) right: (_) @value) @variable
(receive_statement left: (expression_list (identifier) @name) right: (_) @value) @variable
(range_clause left: (expression_list (identifier) @name) right: (_) @value @items) @variable
(type_switch_statement alias: (expression_list (identifier) @name) (type_case) @variable @case)

[
  (func_literal) (function_type) (if_statement) (for_statement) (expression_switch_statement)
  (type_switch_statement) (expression_case) (communication_case)
] @block

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(type_conversion_expression type: (generic_type) @callee) @call
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @type) @call

(import_spec) @import
