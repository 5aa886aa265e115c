# Each folder may use only those before it, which scripts/check-includes.sh checks.
ksweep_add_folders(base space operands function sweep backend family results protocol worker supervisor findings session)
