# What stock Flux did with each change in seeded_changes.py.
0:
  created: []
  gone: [ConfigMap seed-0-data/notes, Namespace seed-0-data, PersistentVolumeClaim seed-0-data/archive]
  recreated: []
1:
  created: []
  gone: []
  recreated: [ConfigMap seed-1-data/notes, Namespace seed-1-data, PersistentVolumeClaim seed-1-data/archive]
2:
  created: []
  gone: [CustomResourceDefinition widgets.seed-2.example.com, Widget seed-2/blue]
  recreated: []
3:
  created: []
  gone: [ConfigMap seed-3/config-1, ConfigMap seed-3/config-2, PersistentVolumeClaim seed-3/orders]
  recreated: []
4:
  created: []
  gone: []
  recreated: []
5:
  created: [ConfigMap seed-5/new-b-anchor, ConfigMap seed-5/new-config-0, PersistentVolumeClaim seed-5/new-orders]
  gone: []
  recreated: []
6:
  created: []
  gone: []
  recreated: []
7:
  created: []
  gone: []
  recreated: []
8:
  created: []
  gone: []
  recreated: [HelmRelease seed-8/db]
9:
  created: [ConfigMap seed-9/added]
  gone: []
  recreated: [PersistentVolumeClaim seed-9/cache]
10:
  created: [ConfigMap seed-10/added]
  gone: [ResourceSet seed-10/set]
  recreated: []
11:
  created: [Kustomization seed-11/renamed]
  gone: [ConfigMap seed-11/config-0, Kustomization seed-11/b]
  recreated: [ConfigMap seed-11/b-anchor, ConfigMap seed-11/config-1]
12:
  created: []
  gone: [ConfigMap seed-12/a-anchor, ConfigMap seed-12/config-0, ConfigMap seed-12/config-2, HelmRelease seed-12/db,
    Kustomization seed-12/a]
  recreated: []
13:
  created: []
  gone: [Kustomization seed-13/b]
  recreated: []
14:
  created: []
  gone: []
  recreated: []
15:
  created: []
  gone: []
  recreated: []
16:
  created: [HelmRelease seed-16/database]
  gone: [HelmRelease seed-16/db]
  recreated: []
17:
  created: []
  gone: []
  recreated: []
18:
  created: []
  gone: []
  recreated: []
19:
  created: []
  gone: [ConfigMap seed-19/config-0]
  recreated: []
20:
  created: []
  gone: []
  recreated: []
21:
  created: []
  gone: []
  recreated: []
22:
  created: []
  gone: []
  recreated: []
23:
  created: []
  gone: [ConfigMap seed-23/config-2]
  recreated: []
24:
  created: []
  gone: []
  recreated: []
25:
  created: [ConfigMap seed-25/new-b-anchor, PersistentVolumeClaim seed-25/new-orders]
  gone: [ConfigMap seed-25/b-anchor, ConfigMap seed-25/config-0, PersistentVolumeClaim seed-25/orders]
  recreated: []
26:
  created: [ConfigMap seed-26/added]
  gone: []
  recreated: [ConfigMap seed-26/config-0]
27:
  created: []
  gone: []
  recreated: [ConfigMap seed-27/b-anchor, HelmRelease seed-27/db]
28:
  created: []
  gone: []
  recreated: [HelmRelease seed-28/db]
29:
  created: []
  gone: []
  recreated: [PersistentVolumeClaim seed-29/cache]
30:
  created: [ConfigMap seed-30/added]
  gone: [ConfigMap seed-30/config-2, ConfigMap seed-30/set-anchor, PersistentVolumeClaim seed-30/cache, PersistentVolumeClaim
      seed-30/stock, ResourceSet seed-30/set]
  recreated: []
31:
  created: [Kustomization seed-31/renamed]
  gone: [Kustomization seed-31/a]
  recreated: [ConfigMap seed-31/a-anchor, ConfigMap seed-31/config-0, ConfigMap seed-31/config-1, ConfigMap seed-31/config-2,
    ConfigMap seed-31/set-anchor, PersistentVolumeClaim seed-31/stock, ResourceSet seed-31/set]
32:
  created: []
  gone: [ConfigMap seed-32/c-anchor, ConfigMap seed-32/config-1, Kustomization seed-32/c, PersistentVolumeClaim
      seed-32/stock]
  recreated: []
33:
  created: []
  gone: [ConfigMap seed-33/config-0, Kustomization seed-33/c]
  recreated: []
34:
  created: []
  gone: []
  recreated: []
35:
  created: []
  gone: []
  recreated: []
36:
  created: []
  gone: []
  recreated: []
37:
  created: []
  gone: []
  recreated: [HelmRelease seed-37/db]
38:
  created: []
  gone: [ConfigMap seed-38/config-1]
  recreated: []
39:
  created: []
  gone: []
  recreated: [PersistentVolumeClaim seed-39/orders]
40:
  created: []
  gone: []
  recreated: []
41:
  created: []
  gone: [ConfigMap seed-41-data/notes]
  recreated: [Namespace seed-41-data, PersistentVolumeClaim seed-41-data/archive]
42:
  created: []
  gone: [CustomResourceDefinition widgets.seed-42.example.com, Widget seed-42/blue]
  recreated: []
43:
  created: []
  gone: [ConfigMap seed-43/config-0, ConfigMap seed-43/config-1, PersistentVolumeClaim seed-43/stock]
  recreated: []
44:
  created: []
  gone: [ConfigMap seed-44/config-0]
  recreated: []
45:
  created: [ConfigMap seed-45/new-b-anchor, HelmRelease seed-45/new-db, PersistentVolumeClaim seed-45/new-orders]
  gone: [ConfigMap seed-45/b-anchor, PersistentVolumeClaim seed-45/orders]
  recreated: []
46:
  created: []
  gone: []
  recreated: []
47:
  created: []
  gone: []
  recreated: []
48:
  created: []
  gone: []
  recreated: []
49:
  created: []
  gone: [ConfigMap seed-49/config-2]
  recreated: [PersistentVolumeClaim seed-49/cache]
50:
  created: []
  gone: [ConfigMap seed-50/set-anchor, PersistentVolumeClaim seed-50/cache, ResourceSet seed-50/set]
  recreated: []
51:
  created: [Kustomization seed-51/renamed]
  gone: [Kustomization seed-51/a]
  recreated: [ConfigMap seed-51/a-anchor, ConfigMap seed-51/c-anchor, Kustomization seed-51/c, PersistentVolumeClaim
      seed-51/orders]
52:
  created: []
  gone: [Kustomization seed-52/a]
  recreated: []
53:
  created: []
  gone: [Kustomization seed-53/b]
  recreated: []
54:
  created: []
  gone: []
  recreated: []
55:
  created: [ConfigMap seed-55/added]
  gone: []
  recreated: []
56:
  created: [HelmRelease seed-56/database]
  gone: []
  recreated: []
57:
  created: []
  gone: []
  recreated: []
58:
  created: [ConfigMap seed-58/added]
  gone: []
  recreated: []
59:
  created: []
  gone: []
  recreated: []
60:
  created: []
  gone: [ConfigMap seed-60-data/notes, Namespace seed-60-data, PersistentVolumeClaim seed-60-data/archive]
  recreated: []
61:
  created: []
  gone: [ConfigMap seed-61-data/notes, Namespace seed-61-data, PersistentVolumeClaim seed-61-data/archive]
  recreated: []
62:
  created: []
  gone: []
  recreated: []
63:
  created: []
  gone: [ConfigMap seed-63/config-0, ConfigMap seed-63/config-1, PersistentVolumeClaim seed-63/orders, PersistentVolumeClaim
      seed-63/stock]
  recreated: []
64:
  created: []
  gone: []
  recreated: []
65:
  created: [ConfigMap seed-65/new-added, ConfigMap seed-65/new-b-anchor, ConfigMap seed-65/new-config-1]
  gone: [ConfigMap seed-65/b-anchor, ConfigMap seed-65/config-1]
  recreated: []
66:
  created: [ConfigMap seed-66/added]
  gone: []
  recreated: [ConfigMap seed-66/config-1, ConfigMap seed-66/config-2]
67:
  created: []
  gone: []
  recreated: []
68:
  created: []
  gone: []
  recreated: []
69:
  created: []
  gone: []
  recreated: [PersistentVolumeClaim seed-69/cache]
70:
  created: []
  gone: [ConfigMap seed-70/set-anchor, PersistentVolumeClaim seed-70/cache, PersistentVolumeClaim seed-70/stock,
    ResourceSet seed-70/set]
  recreated: []
71:
  created: [Kustomization seed-71/renamed]
  gone: [Kustomization seed-71/b]
  recreated: []
72:
  created: []
  gone: [ConfigMap seed-72/b-anchor, Kustomization seed-72/b, PersistentVolumeClaim seed-72/orders]
  recreated: []
73:
  created: []
  gone: [ConfigMap seed-73/config-0, Kustomization seed-73/c]
  recreated: []
74:
  created: []
  gone: []
  recreated: []
75:
  created: []
  gone: [ConfigMap seed-75/config-0]
  recreated: []
76:
  created: [HelmRelease seed-76/database]
  gone: [HelmRelease seed-76/db]
  recreated: []
77:
  created: []
  gone: []
  recreated: [HelmRelease seed-77/db]
78:
  created: []
  gone: []
  recreated: [HelmRelease seed-78/db]
79:
  created: []
  gone: []
  recreated: [PersistentVolumeClaim seed-79/stock]
80:
  created: []
  gone: [ConfigMap seed-80-data/notes, Namespace seed-80-data, PersistentVolumeClaim seed-80-data/archive]
  recreated: []
81:
  created: []
  gone: []
  recreated: [ConfigMap seed-81-data/notes, Namespace seed-81-data, PersistentVolumeClaim seed-81-data/archive]
82:
  created: []
  gone: []
  recreated: []
83:
  created: []
  gone: [PersistentVolumeClaim seed-83/orders, PersistentVolumeClaim seed-83/stock]
  recreated: []
84:
  created: []
  gone: []
  recreated: []
85:
  created: []
  gone: []
  recreated: []
86:
  created: []
  gone: [ConfigMap seed-86/config-2]
  recreated: [PersistentVolumeClaim seed-86/stock]
87:
  created: []
  gone: []
  recreated: []
88:
  created: []
  gone: [ConfigMap seed-88/config-0]
  recreated: []
89:
  created: []
  gone: []
  recreated: []
90:
  created: []
  gone: [ConfigMap seed-90/config-0, ConfigMap seed-90/config-2, ConfigMap seed-90/set-anchor, PersistentVolumeClaim
      seed-90/cache, ResourceSet seed-90/set]
  recreated: []
91:
  created: [Kustomization seed-91/renamed]
  gone: [Kustomization seed-91/b]
  recreated: [ConfigMap seed-91/b-anchor, HelmRelease seed-91/db, PersistentVolumeClaim seed-91/stock]
92:
  created: [ConfigMap seed-92/added]
  gone: [ConfigMap seed-92/a-anchor, ConfigMap seed-92/config-2, Kustomization seed-92/a]
  recreated: []
93:
  created: []
  gone: [Kustomization seed-93/b]
  recreated: []
94:
  created: []
  gone: []
  recreated: []
95:
  created: [ConfigMap seed-95/added]
  gone: [HelmRelease seed-95/db]
  recreated: []
96:
  created: [HelmRelease seed-96/database]
  gone: [HelmRelease seed-96/db]
  recreated: []
97:
  created: []
  gone: []
  recreated: []
98:
  created: [ConfigMap seed-98/added]
  gone: []
  recreated: []
99:
  created: []
  gone: [ConfigMap seed-99/config-0]
  recreated: [PersistentVolumeClaim seed-99/orders]
