ksweep_add_part(token_products OPTIMISE_LESS USES cli)
