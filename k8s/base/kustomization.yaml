apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - access
  - services
  - agent

# A pod can mount only its own namespace's ConfigMaps, so each is made twice from one file.
configMapGenerator:
  - {name: trimtab-env, namespace: trimtab, envs: [settings.env]}
  - {name: trimtab-config, namespace: trimtab, files: [trimtab.yaml]}
  - {name: trimtab-env, namespace: trimtab-agent, envs: [settings.env]}
  - {name: trimtab-config, namespace: trimtab-agent, files: [trimtab.yaml]}
