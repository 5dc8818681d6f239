; ingest/code/structure/syntax.py explains the captures. JavaScript is read with this query too.

(function_declaration
  name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @function
(generator_function_declaration
  name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @function
(method_definition
  name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @function
(function_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @function
(method_signature name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @function
(abstract_method_signature
  name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @function
(call_signature parameters: (_) @parameters return_type: (_)? @type) @function

; These take the name that they are bound to. Without one, they are only blocks.
(function_expression parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @function
(generator_function parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @function
(arrow_function parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @function
(arrow_function parameter: (_) @parameters body: (_) @body) @function
(function_type parameters: (_) @parameters return_type: (_) @type) @function
[
  (function_expression) (generator_function) (arrow_function) (constructor_type)
  (construct_signature) (for_statement) (for_in_statement) (catch_clause)
] @block

(class_declaration name: (_) @name body: (_) @body) @class
(abstract_class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(class body: (_) @body) @class
[(object) (object_type) (intersection_type)] @class
(type_alias_declaration name: (_) @name value: (_) @type) @alias
(internal_module name: (_) @name body: (_) @body) @namespace
(module name: (_) @name body: (_) @body) @namespace

(variable_declarator name: (identifier) @name type: (_)? @type value: (_)? @value) @variable
(variable_declarator
  name: [(object_pattern) (array_pattern)] @pattern type: (_)? @type value: (_)? @value) @variable
(required_parameter pattern: (_) @pattern type: (_)? @type) @variable
(optional_parameter pattern: (_) @pattern type: (_)? @type) @variable
(arrow_function parameter: (_) @pattern @variable)
(catch_clause parameter: (_) @pattern @variable)
(for_in_statement left: (_) @pattern @variable right: (_) @items)

(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @variable
(property_signature name: (_) @name type: (_)? @type) @variable
(enum_body name: (_) @name @variable)
(enum_assignment name: (_) @name) @variable
(required_parameter
  [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type) @field
(assignment_expression
  left: (member_expression object: (this) property: (_) @name) right: (_) @value) @field
(shorthand_property_identifier) @name @value @field
(pair
  key: (_) @name
  value: [(identifier) (member_expression) (call_expression) (new_expression)] @value) @field
(program
  (expression_statement
    (assignment_expression
      left: (member_expression object: (_) @owner property: (_) @name)
      right: (_) @value) @variable))

(return_statement (_) @result)
(arrow_function body: (expression) @result)

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(new_expression constructor: (_) @callee) @call
(decorator [(identifier) (member_expression)] @callee) @call

[(import_statement) (export_statement)] @import
(call_expression function: (import)) @import
(call_expression function: (identifier) @_require (#eq? @_require "require")) @import
(assignment_expression
  left: (member_expression) @_left (#match? @_left "^(module[.])?exports([.]|$)")) @import
