; ingest/code/structure/syntax.py explains the captures.

(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @class
(enum_declaration name: (_) @name body: (_) @body) @class
(annotation_type_declaration name: (_) @name body: (_) @body) @class
(record_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @class
(object_creation_expression type: (_) @base (class_body) @class @body)
(enum_constant body: (_) @class @body)
(type_parameter (type_identifier) @name (type_bound . (_) @type)?) @alias

(method_declaration
  type: (_) @type name: (_) @name parameters: (_) @parameters body: (_)? @body) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(compact_constructor_declaration name: (_) @name body: (_) @body) @function
(annotation_type_element_declaration type: (_) @type name: (_) @name) @function
; A record's components are its accessors.
(record_declaration
  parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @name) @function))

(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name)) @variable
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name)) @variable
(enum_constant name: (_) @name) @variable
(local_variable_declaration
  type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value)) @variable
(formal_parameter type: (_) @type name: (_) @name @variable)
(spread_parameter (_) @rest . (variable_declarator name: (_) @name)) @variable
(catch_formal_parameter (catch_type . (_) @type) name: (_) @name) @variable
(resource type: (_) @type name: (_) @name value: (_) @value) @variable
(enhanced_for_statement type: (_) @type name: (_) @name @variable value: (_) @items)
(instanceof_expression right: (_) @type name: (_) @name @variable)
(type_pattern (_) @type . (identifier) @name .) @variable
(record_pattern_component (_) @type . (identifier) @name .) @variable
(lambda_expression parameters: (identifier) @name @variable @inferred)
(inferred_parameters (identifier) @name @variable @inferred)

[(block) (lambda_expression) (enhanced_for_statement) (catch_clause)] @block

(method_invocation arguments: (_) @arguments) @call
(object_creation_expression type: (_) @type arguments: (_) @arguments) @call
(explicit_constructor_invocation constructor: (_) @constructor arguments: (_) @arguments) @call
(method_reference) @call

(import_declaration) @import

; Where a class may be named.
(type_identifier) @named
(scoped_type_identifier (type_identifier) @member .) @qualified
(method_invocation object: (identifier) @named)
(field_access object: (identifier) @named)
(field_access object: (field_access)) @qualified
(method_reference . (identifier) @named)
(annotation name: (_) @named)
(marker_annotation name: (_) @named)
