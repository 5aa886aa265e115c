root: true
extends: eslint:recommended
env: { browser: true, es2017: true }
parserOptions: { ecmaVersion: 2019 }
rules:
  # The files become one script and share their top-level names, which tsc checks.
  no-undef: off
  no-unused-vars: [error, { vars: local }]
  eqeqeq: error
  max-len: [error, 120]
  no-var: error
  prefer-const: error
  no-restricted-properties: [error, { property: innerHTML }, { property: outerHTML }, { property: insertAdjacentHTML }]
