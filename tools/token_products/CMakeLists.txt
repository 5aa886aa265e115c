ksweep_add_part(token_products USES cli)
