name: ${PROJECT}
description: ${DESCRIPTION}
runtime: rust
template:
  description: A Pulumi program in Rust
