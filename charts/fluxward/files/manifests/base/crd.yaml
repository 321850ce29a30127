# Generated from webhook/model/stored/policy.py by `make manifests`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fluxwardpolicies.fluxward.io
spec:
  group: fluxward.io
  scope: Cluster
  names:
    kind: FluxwardPolicy
    plural: fluxwardpolicies
    singular: fluxwardpolicy
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Ready
      type: string
      jsonPath: .status.conditions[?(@.type=="Ready")].status
    - name: Findings
      type: integer
      jsonPath: .status.audit.total
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
    schema:
      openAPIV3Schema:
        description: The cluster's rules for fluxward. The one named "default" is in force.
        type: object
        properties:
          spec:
            description: Every field is optional.
            type: object
            nullable: true
            properties:
              graph:
                description: Cycles and chain depth.
                type: object
                nullable: true
                properties:
                  action:
                    description: 'What the cycle, depth and dependency-limit rules do: enforce, warn, audit or off.
                      Default: "enforce".'
                    enum:
                    - enforce
                    - warn
                    - audit
                    - 'off'
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                  maxDepth:
                    description: 'The most objects on one dependsOn path. Default: 50.'
                    type: integer
                    minimum: 1
                    maximum: 10000
                  warnDepth:
                    description: 'A path with more objects than this gets a warning. Default: 10.'
                    type: integer
                    minimum: 1
                    maximum: 10000
                  helmUpgrades:
                    description: 'The action when any step of a ResourceSet but the last closes a cycle through
                      an older edge of the same set. Unless it is off at the top of the policy, the record of every
                      Helm release is judged too, and that holds its secrets. Default: "warn".'
                    enum:
                    - enforce
                    - warn
                    - audit
                    - 'off'
                    - false
                    x-kubernetes-preserve-unknown-fields: true
                  appliers:
                    description: 'Who may have a whole commit judged at once. Each entry is a service account''s
                      namespace or a full user name, and may hold *. <owner> is the namespace of the Kustomization,
                      HelmRelease or ResourceSet. Default: ["flux-system", "<owner>"].'
                    type: array
                    items:
                      type: string
              inject:
                description: Annotations and fields that fluxward adds.
                type: object
                nullable: true
                properties:
                  enabled:
                    description: 'False injects none of the following. Windows and dashboards.minResyncPeriod still
                      apply. Default: true.'
                    type: boolean
                  dependencyMode:
                    description: 'The mode of objects that set none. Default: "strict".'
                    type: string
                    enum:
                    - strict
                    - settled
                    - once
                  allowedModes:
                    description: 'The modes that objects may use. strict is always allowed, and stands in for a
                      mode that is not. Default: ["strict", "settled", "once"].'
                    type: array
                    items:
                      description: How long a dependent waits for a dependency.
                      type: string
                      enum:
                      - strict
                      - settled
                      - once
                  requeueAfter:
                    description: 'The least gap between wake-ups, for objects that set none: auto, off or a duration.
                      Default: "auto".'
                    x-kubernetes-preserve-unknown-fields: true
                  retryInterval:
                    description: Fills in spec.retryInterval of Kustomizations that have none.
                    type: string
              status:
                description: Dropping status writes that say nothing.
                type: object
                nullable: true
                properties:
                  enabled:
                    description: 'False stores every status write. Default: true.'
                    type: boolean
                  heartbeat:
                    description: 'How old the stored lastResync may get. Default: "30m".'
                    type: string
                  flux:
                    description: 'Also drop the no-op status writes of Kustomizations and HelmReleases. Default:
                      false.'
                    type: boolean
              dashboards:
                description: GrafanaDashboards.
                type: object
                nullable: true
                properties:
                  minResyncPeriod:
                    description: Raises a shorter spec.resyncPeriod to between 100 and 120% of this.
                    type: string
              prune:
                description: What a Kustomization may delete, and when.
                type: object
                nullable: true
                properties:
                  guard:
                    description: 'With moves, a move or a rename deletes nothing, and deletions go in reverse order.
                      With confirm, deleting what holds data also waits for a person. Default: "none".'
                    type: string
                    enum:
                    - none
                    - moves
                    - confirm
                  kinds:
                    description: More kinds that hold data, such as postgresql.cnpg.io/Cluster.
                    type: array
                    items:
                      type: string
              tenants:
                description: What the tenant rules allow. They are off until lint turns them on.
                type: object
                nullable: true
                properties:
                  sharedNamespaces:
                    description: 'The other namespaces that cross-namespace-ref lets an object name: names, or patterns
                      with *.'
                    type: array
                    items:
                      type: string
                  allowKubeConfig:
                    description: 'True makes cross-namespace-ref allow spec.kubeConfig, which leads to another cluster.
                      Default: false.'
                    type: boolean
                  allowCrossNamespaceImport:
                    description: 'True makes cross-namespace-ref allow that field of grafana-operator''s kinds.
                      Default: false.'
                    type: boolean
                  minInterval:
                    description: 'The shortest interval that short-interval allows. Default: "1m".'
                    type: string
                  sourceUrls:
                    description: 'The addresses that source-not-allowed lets a source have: whole ones, or patterns
                      with *.'
                    type: array
                    items:
                      type: string
              wake:
                description: Waking an object once what it waits for is there.
                type: object
                nullable: true
                properties:
                  enabled:
                    description: 'False turns it off. Default: true.'
                    type: boolean
                  resetStalled:
                    description: 'Also reset a HelmRelease that has run out of retries, once the cause of its failure
                      has gone. Default: false.'
                    type: boolean
              audit:
                description: Reporting on stored objects.
                type: object
                nullable: true
                properties:
                  enabled:
                    description: 'False turns it off. Default: true.'
                    type: boolean
              lint:
                description: 'Rule name to action: enforce, warn, audit or off.'
                type: object
                nullable: true
                additionalProperties:
                  enum:
                  - enforce
                  - warn
                  - audit
                  - 'off'
                  - false
                  x-kubernetes-preserve-unknown-fields: true
              auditOnly:
                description: 'Deny nothing and change nothing: enforced rules only warn, and every mutation is off.
                  Default: false.'
                type: boolean
              windows:
                description: Delivery windows by name, for the fluxward.io/window label. An empty list is always
                  open.
                type: object
                nullable: true
                additionalProperties:
                  type: array
                  items:
                    type: object
                    required:
                    - cron
                    nullable: true
                    properties:
                      cron:
                        description: 'When the window opens: five fields, as Flux Operator reads them.'
                        type: string
                      timeZone:
                        description: 'An IANA time zone. Default: "UTC".'
                        type: string
                      window:
                        description: 'How long it stays open. Zero restricts nothing. Default: "0s".'
                        type: string
              freezes:
                description: Periods in which matching Kustomizations and HelmReleases are held, whatever their
                  window.
                type: array
                items:
                  description: A period in which the Kustomizations and HelmReleases that it matches are held.
                  type: object
                  required:
                  - name
                  - from
                  - until
                  nullable: true
                  properties:
                    name:
                      description: Shown on everything that it holds.
                      type: string
                    from:
                      description: 'When it begins: a time with an offset, or a date or local time in timeZone.'
                      type: string
                    until:
                      description: When it ends. That moment is not included.
                      type: string
                    timeZone:
                      description: An IANA time zone, for a from or until that has no offset.
                      type: string
                    match:
                      description: Which objects it is for. An object must match both fields, where given.
                      type: object
                      nullable: true
                      properties:
                        namespaces:
                          description: Names, or patterns with *.
                          type: array
                          items:
                            type: string
                        labels:
                          description: Labels of the object itself. An override that has these cannot loosen an
                            enforced rule.
                          type: object
                          nullable: true
                          additionalProperties:
                            type: string
              overrides:
                description: In order; a later one wins.
                type: array
                items:
                  description: Other settings for some objects. Fields that it leaves out stay as they were.
                  type: object
                  nullable: true
                  properties:
                    graph:
                      description: Cycles and chain depth.
                      type: object
                      nullable: true
                      properties:
                        action:
                          description: 'What the cycle, depth and dependency-limit rules do: enforce, warn, audit
                            or off. Default: "enforce".'
                          enum:
                          - enforce
                          - warn
                          - audit
                          - 'off'
                          - false
                          x-kubernetes-preserve-unknown-fields: true
                        maxDepth:
                          description: 'The most objects on one dependsOn path. Default: 50.'
                          type: integer
                          minimum: 1
                          maximum: 10000
                        warnDepth:
                          description: 'A path with more objects than this gets a warning. Default: 10.'
                          type: integer
                          minimum: 1
                          maximum: 10000
                        helmUpgrades:
                          description: 'The action when any step of a ResourceSet but the last closes a cycle through
                            an older edge of the same set. Unless it is off at the top of the policy, the record
                            of every Helm release is judged too, and that holds its secrets. Default: "warn".'
                          enum:
                          - enforce
                          - warn
                          - audit
                          - 'off'
                          - false
                          x-kubernetes-preserve-unknown-fields: true
                    inject:
                      description: Annotations and fields that fluxward adds.
                      type: object
                      nullable: true
                      properties:
                        enabled:
                          description: 'False injects none of the following. Windows and dashboards.minResyncPeriod
                            still apply. Default: true.'
                          type: boolean
                        dependencyMode:
                          description: 'The mode of objects that set none. Default: "strict".'
                          type: string
                          enum:
                          - strict
                          - settled
                          - once
                        allowedModes:
                          description: 'The modes that objects may use. strict is always allowed, and stands in
                            for a mode that is not. Default: ["strict", "settled", "once"].'
                          type: array
                          items:
                            description: How long a dependent waits for a dependency.
                            type: string
                            enum:
                            - strict
                            - settled
                            - once
                        requeueAfter:
                          description: 'The least gap between wake-ups, for objects that set none: auto, off or
                            a duration. Default: "auto".'
                          x-kubernetes-preserve-unknown-fields: true
                        retryInterval:
                          description: Fills in spec.retryInterval of Kustomizations that have none.
                          type: string
                    status:
                      description: Dropping status writes that say nothing.
                      type: object
                      nullable: true
                      properties:
                        enabled:
                          description: 'False stores every status write. Default: true.'
                          type: boolean
                        heartbeat:
                          description: 'How old the stored lastResync may get. Default: "30m".'
                          type: string
                        flux:
                          description: 'Also drop the no-op status writes of Kustomizations and HelmReleases. Default:
                            false.'
                          type: boolean
                    dashboards:
                      description: GrafanaDashboards.
                      type: object
                      nullable: true
                      properties:
                        minResyncPeriod:
                          description: Raises a shorter spec.resyncPeriod to between 100 and 120% of this.
                          type: string
                    prune:
                      description: What a Kustomization may delete, and when.
                      type: object
                      nullable: true
                      properties:
                        guard:
                          description: 'With moves, a move or a rename deletes nothing, and deletions go in reverse
                            order. With confirm, deleting what holds data also waits for a person. Default: "none".'
                          type: string
                          enum:
                          - none
                          - moves
                          - confirm
                        kinds:
                          description: More kinds that hold data, such as postgresql.cnpg.io/Cluster.
                          type: array
                          items:
                            type: string
                    tenants:
                      description: What the tenant rules allow. They are off until lint turns them on.
                      type: object
                      nullable: true
                      properties:
                        sharedNamespaces:
                          description: 'The other namespaces that cross-namespace-ref lets an object name: names,
                            or patterns with *.'
                          type: array
                          items:
                            type: string
                        allowKubeConfig:
                          description: 'True makes cross-namespace-ref allow spec.kubeConfig, which leads to another
                            cluster. Default: false.'
                          type: boolean
                        allowCrossNamespaceImport:
                          description: 'True makes cross-namespace-ref allow that field of grafana-operator''s kinds.
                            Default: false.'
                          type: boolean
                        minInterval:
                          description: 'The shortest interval that short-interval allows. Default: "1m".'
                          type: string
                        sourceUrls:
                          description: 'The addresses that source-not-allowed lets a source have: whole ones, or
                            patterns with *.'
                          type: array
                          items:
                            type: string
                    wake:
                      description: Waking an object once what it waits for is there.
                      type: object
                      nullable: true
                      properties:
                        enabled:
                          description: 'False turns it off. Default: true.'
                          type: boolean
                        resetStalled:
                          description: 'Also reset a HelmRelease that has run out of retries, once the cause of
                            its failure has gone. Default: false.'
                          type: boolean
                    audit:
                      description: Reporting on stored objects.
                      type: object
                      nullable: true
                      properties:
                        enabled:
                          description: 'False turns it off. Default: true.'
                          type: boolean
                    lint:
                      description: 'Rule name to action: enforce, warn, audit or off.'
                      type: object
                      nullable: true
                      additionalProperties:
                        enum:
                        - enforce
                        - warn
                        - audit
                        - 'off'
                        - false
                        x-kubernetes-preserve-unknown-fields: true
                    match:
                      description: Which objects it is for. An object must match both fields, where given.
                      type: object
                      nullable: true
                      properties:
                        namespaces:
                          description: Names, or patterns with *.
                          type: array
                          items:
                            type: string
                        labels:
                          description: Labels of the object itself. An override that has these cannot loosen an
                            enforced rule.
                          type: object
                          nullable: true
                          additionalProperties:
                            type: string
                    window:
                      description: One of spec.windows, imposed on Kustomizations and HelmReleases. It wins over
                        their label.
                      type: string
          status:
            description: Written by the leading replica.
            type: object
            required:
            - observedGeneration
            - conditions
            - audit
            nullable: true
            properties:
              observedGeneration:
                type: integer
              conditions:
                description: Ready is False while the spec is invalid, and says why.
                type: array
                items:
                  type: object
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - observedGeneration
                  - lastTransitionTime
                  nullable: true
                  properties:
                    type:
                      type: string
                    status:
                      type: string
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    lastTransitionTime:
                      type: string
              inForce:
                description: The last valid spec, which stays in force while this one is invalid.
                type: object
                x-kubernetes-preserve-unknown-fields: true
                nullable: true
              audit:
                description: What the rules say of the objects that are already stored.
                type: object
                required:
                - total
                - rules
                - findings
                nullable: true
                properties:
                  total:
                    description: How many findings there are.
                    type: integer
                  rules:
                    description: How many each rule has.
                    type: object
                    nullable: true
                    additionalProperties:
                      type: integer
                  findings:
                    description: Up to 50, with some of every rule, strictest action first. `fluxward audit` lists
                      them all.
                    type: array
                    items:
                      type: object
                      required:
                      - rule
                      - action
                      - kind
                      - object
                      - message
                      nullable: true
                      properties:
                        rule:
                          type: string
                        action:
                          type: string
                        kind:
                          type: string
                        object:
                          type: string
                        message:
                          type: string
                  time:
                    description: When this was written. While nothing changes, the leader writes it every ten minutes.
                    type: string
