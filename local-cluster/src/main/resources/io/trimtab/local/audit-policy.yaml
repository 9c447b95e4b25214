# Only Trimtab is audited: its own user, and service accounts, which nothing else here uses.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
omitManagedFields: true
rules:
  - level: Request
    userGroups: [trimtab, "system:serviceaccounts"]
    verbs: [create, update, patch, delete, deletecollection]
  - level: Metadata
    userGroups: [trimtab, "system:serviceaccounts"]
