% Writes the files beside it: octave-cli make.m
A = [1.5 -2 0; 0.25 7 -3.125]; C = [1+2i 3-4i; -5i 6.5];
S = sparse(A); SC = sparse(C); Z = sparse(2, 3); SB = S > 0;
D = diag([1 2 3]); DC = diag([1i 2]); DR = eye(2, 3); P = eye(3)(:, [2 3 1]); PR = eye(3)([2 3 1], :);
r = 0:0.1:0.3; down = 5:-2:0; snr = 20; z = 1-2i; found = find([0 1 1]);
mask = A > 0; counts = int16([1 -2 3; 4 5 6]); f = single(A); cube = reshape(1:12, 2, 3, 2);
gaps = [NA NaN Inf -Inf]; e = []; note = "two\n# name: fake\n# type: scalar\n5\n";
c = {1, [1 2], struct('q', 3)}; many = struct('v', {1, 2});
s.A = A; s.label = 'hi'; s.none = []; s.inner.y = [1; 2]; s.list = {1, 2}; s.S = SC; s.after = 4;
global g; g = [8 9];
names = who;
save_header_format_string('# Created by Octave 7.3.0');
save('-v7', 'v7.mat', setdiff(names, 'SB'){:});
save('-hdf5', 'hdf5.mat', names{:});
h = @(t) t + snr;
save('text.mat', 'h', names{:});
