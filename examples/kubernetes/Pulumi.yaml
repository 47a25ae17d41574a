name: shop
description: A web application on Kubernetes, with a Helm chart and a typed HTTPRoute
runtime: rust
