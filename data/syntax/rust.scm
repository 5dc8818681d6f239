; ingest/code/structure/syntax.py explains the captures.

(function_item
  name: (_) @name parameters: (_) @parameters return_type: (_)? @type body: (_) @body) @function
(function_signature_item
  name: (_) @name parameters: (_) @parameters return_type: (_)? @type) @function
(struct_item name: (_) @name body: (_)? @body) @class
(union_item name: (_) @name body: (_) @body) @class
(enum_item name: (_) @name body: (_) @body) @class
(enum_variant name: (_) @name) @class
(trait_item name: (_) @name body: (_) @body) @class
(trait_item name: (_) @name bounds: (trait_bounds (_) @base)) @class
(impl_item trait: (_)? @base type: (_) @owner body: (_) @body) @extension
(type_item name: (_) @name type: (_) @type) @alias
(associated_type name: (_) @name bounds: (_)? @type) @alias
(mod_item name: (_) @name body: (_)? @body) @namespace
(macro_definition name: (_) @name) @macro

(field_declaration name: (_) @name type: (_) @type) @variable
(ordered_field_declaration_list type: (_) @type @variable)
(const_item name: (_) @name type: (_) @type) @variable
(static_item name: (_) @name type: (_) @type) @variable

; A type parameter stands for the trait that bounds it.
(type_parameter name: (_) @name bounds: (_) @type) @variable
(function_item
  type_parameters: (_) @variable
  (where_clause (where_predicate left: (type_identifier) @name bounds: (_) @type)))
(impl_item
  (where_clause (where_predicate left: (type_identifier) @name bounds: (_) @type) @variable))

[(block) (closure_expression) (match_arm) (for_expression) (if_expression) (while_expression)] @block
(parameter pattern: (_) @pattern type: (_) @type) @variable
(closure_parameters (_) @pattern @variable)
(let_declaration pattern: (_) @pattern type: (_)? @type value: (_)? @value) @variable
(let_condition pattern: (_) @pattern value: (_) @value) @variable
(for_expression pattern: (_) @pattern @variable value: (_) @items)
(match_expression
  value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @pattern) @variable)))

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(struct_expression name: (_) @callee) @call
(macro_invocation (token_tree) @tokens @import)

[(use_declaration) (extern_crate_declaration) (scoped_identifier) (scoped_type_identifier)] @import
