name: kubernetes
types:
  kubernetes:meta/v1:ObjectMeta: { type: object }
