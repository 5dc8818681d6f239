; What C and C++ share. A @name here is a whole declarator, which c_syntax.py takes apart.

(function_definition type: (_)? @type declarator: (_) @name body: (_) @body) @function
(declaration type: (_)? @type declarator: (_) @name) @variable
(parameter_declaration type: (_) @type declarator: (_) @name) @variable
(struct_specifier name: (_)? @name body: (_) @body) @class
(union_specifier name: (_)? @name body: (_) @body) @class
(enum_specifier name: (_) @name body: (_) @body) @class
(type_definition type: (_) @type declarator: (_) @name) @alias

(preproc_function_def name: (_) @name parameters: (_) @arguments value: (_)? @expansion) @macro
(preproc_def name: (_) @name value: (_) @expansion) @macro
(preproc_include) @import

(call_expression function: (_) @callee arguments: (_) @arguments) @call
