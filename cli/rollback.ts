import { Command } from 'commander';
import { addAdminOptions, changeModel, type AdminFlags } from './admin.js';

export const command = addAdminOptions(new Command('rollback'))
  .description('make a running service go back to the version active before, and print its name and version')
  .action(({ name, url }: AdminFlags) =>
    changeModel(url, (client) => client.POST('/v1/models/{name}/rollback', { params: { path: { name } } })),
  );
