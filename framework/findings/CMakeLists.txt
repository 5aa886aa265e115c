ksweep_add_part(findings USES supervisor sweep)
