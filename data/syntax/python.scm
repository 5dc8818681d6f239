; ingest/code/structure/syntax.py explains the captures.

(function_definition
  name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @function
(class_definition name: (_) @name body: (_) @body) @class
(class_definition
  name: (_) @name superclasses: (argument_list [(identifier) (attribute) (subscript)] @base)) @class
(type_alias_statement left: (type (identifier) @name) right: (_) @type) @alias

(parameters (identifier) @name @variable)
(lambda_parameters (identifier) @name @variable)
(default_parameter name: (identifier) @name) @variable
(typed_parameter (identifier) @name type: (_) @type) @variable
(typed_default_parameter name: (_) @name type: (_) @type) @variable
(lambda) @block

(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @variable
(assignment
  left: (attribute object: (identifier) @_self attribute: (_) @name)
  type: (_)? @type right: (_)? @value
  (#eq? @_self "self")) @field
(pattern_list (identifier) @name @variable)
(tuple_pattern (identifier) @name @variable)
(named_expression name: (_) @name value: (_) @value) @variable
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @name)) @variable
(for_statement left: (identifier) @name @variable right: (_) @items)
(list_comprehension (for_in_clause left: (identifier) @name right: (_) @items)) @variable
(set_comprehension (for_in_clause left: (identifier) @name right: (_) @items)) @variable
(dictionary_comprehension (for_in_clause left: (identifier) @name right: (_) @items)) @variable
(generator_expression (for_in_clause left: (identifier) @name right: (_) @items)) @variable

(call function: (_) @callee arguments: (_) @arguments) @call
(decorator [(identifier) (attribute)] @callee) @call

[(import_statement) (import_from_statement)] @import
