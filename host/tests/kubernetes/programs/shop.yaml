# The example without a gateway. `route.yaml` adds to its resources, which therefore come last.
runtime: yaml
config:
  password: { type: string, secret: true }
  skipAwait: { type: boolean }
variables:
  labels: { app: shop }
  awaited:
    namespace: ${shop.metadata.name}
    labels: ${labels}
    annotations: { pulumi.com/skipAwait: "true" }
outputs:
  namespace: ${shop.metadata.name}
  service: ${service.metadata.name}
resources:
  shop:
    type: kubernetes:core/v1:Namespace
    options: { version: 4.24.0 }
  settings:
    type: kubernetes:helm.sh/v4:Chart
    properties:
      chart: ./chart
      namespace: ${shop.metadata.name}
      values:
        greeting: Welcome to ${pulumi.stack}
    options: { version: 4.24.0 }
  database:
    type: kubernetes:core/v1:Secret
    properties:
      metadata:
        namespace: ${shop.metadata.name}
        labels: ${labels}
      stringData:
        PASSWORD: ${password}
    options: { version: 4.24.0 }
  deployment:
    type: kubernetes:apps/v1:Deployment
    name: web
    properties:
      metadata: ${awaited}
      spec:
        replicas: 2
        selector:
          matchLabels: ${labels}
        template:
          metadata:
            labels: ${labels}
          spec:
            serviceAccountName: settings
            containers:
              - name: web
                image: nginx:1.27
                ports: [{ name: http, containerPort: 80 }]
                envFrom:
                  - configMapRef: { name: settings }
                  - secretRef:
                      name: ${database.metadata.name}
    options:
      version: 4.24.0
      dependsOn: ["${settings}"]
  service:
    type: kubernetes:core/v1:Service
    name: web
    properties:
      metadata: ${awaited}
      spec:
        selector: ${labels}
        ports: [{ port: 80, targetPort: http }]
    options: { version: 4.24.0 }
