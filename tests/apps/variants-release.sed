s/return 41/return 42/
s/return discount/return total/
s/return minimumLength/return minimumLines/
s/app_debug/app_fossRelease/g
