"""The rules that bind tenants. They go by an object's namespace alone, which a tenant cannot choose."""
