; Options in C and C++. docs/extending.md explains the captures and the settings.

(string_literal) @string
(function_definition declarator: (function_declarator declarator: (identifier) @main (#any-of? @main "main" "wmain")))
(preproc_arg) @macro-body
(translation_unit) @macro-calls

(preproc_def name: (identifier) @constant value: (preproc_arg) @value)
(init_declarator
  declarator: [
    (identifier) @constant
    (pointer_declarator declarator: (identifier) @constant)
    (array_declarator declarator: (identifier) @constant)]
  value: (string_literal) @value)

; struct option and argp_option, however their rows are filled
; example: struct option o[] = {{"dim", 0, 0, 1}, {"glow", 1, 0, 2}}; => --dim --glow
; example: struct argp_option o[] = {{"dim", 1, 0, 0, "Dim it"}, {0}}; => --dim
; example: GOptionEntry o[] = {{"dim", 0, 0, G_OPTION_ARG_NONE, &dim}}; => --dim
(declaration
  type: [(struct_specifier name: (_) @_type) (type_identifier) @_type]
  declarator: (init_declarator value: (initializer_list (initializer_list . (string_literal) @name)))
  (#any-of? @_type "option" "argp_option" "poptOption" "GOptionEntry")
  (#set! prefix "--"))
