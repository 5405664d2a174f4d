import { h, type JSX } from 'preact';
import type { Schemas } from '../../client/index.js';
import type { Client, Model, Reply } from '../api.js';
import { shortVersion, Table } from '../parts.js';

/** Makes a change with the admin token, and reports `done` or the problem. */
export type Act = (done: string, change: (admin: Client) => Reply<Schemas['ModelRef'] | undefined>) => void;

export function Versions({ model: { name, versions }, act }: { model: Model; act: Act }): JSX.Element {
  function actionsOf({ version, active, uploadedAt }: Schemas['VersionInfo']): (JSX.Element | false)[] {
    const params = { path: { name, version } };
    const button = (text: string, onClick: () => void): JSX.Element => h('button', { onClick }, text);
    const rollBack = (): void =>
      act(`Rolled ${name} back`, (admin) => admin.POST('/v1/models/{name}/rollback', { params }));
    const activate = (): void =>
      act(`Activated ${name}`, (admin) =>
        admin.POST('/v1/models/{name}/versions/{version}/activate', { params }),
      );
    function remove(): void {
      if (!confirm(`Delete version ${version} of ${name} for good?`)) return;
      act('Deleted the version', (admin) => admin.DELETE('/v1/models/{name}/versions/{version}', { params }));
    }
    if (active)
      return [h('strong', { class: 'chip' }, 'active'), versions.length > 1 && button('Roll back', rollBack)];
    return [button('Activate', activate), uploadedAt !== undefined && button('Delete', remove)];
  }

  const rows = versions.map((info) => [
    h('code', { title: info.version }, shortVersion(info.version)),
    info.uploadedAt ? new Date(info.uploadedAt).toLocaleString() : 'local file',
    `${(info.bytes / 1e6).toFixed(1)} MB`,
    h('div', { class: 'row' }, actionsOf(info)),
  ]);
  return h(Table, { head: ['Version', 'Uploaded', 'Size', 'State'], rows });
}
